"""Rules about text that the readers, the parser and the matcher share."""
