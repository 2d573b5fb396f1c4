"""Events, and the receipts that say who was asked."""
