"""Review by spreadsheet: candidates and verdicts out, and filled-in sheets back."""
