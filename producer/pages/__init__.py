"""The web pages, the HTML report and the server, all made from `producer.details`."""
