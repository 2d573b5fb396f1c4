"""The learned model that finds a title or a year where no rule is sure, and its trainer."""
