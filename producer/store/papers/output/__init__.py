"""Reading papers back for records, details and exports, and noting the files written."""
