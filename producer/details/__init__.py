"""The details beside a record: references.json and citations.json, as plain JSON values.

The pages, the HTML report and the terminal are all made from these values.
"""
