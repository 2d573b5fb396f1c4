"""Events, the receipts that say who was asked, and the log of what changed."""
