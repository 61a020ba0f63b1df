"""What learners did, read from their records: measures, xAPI statements and suggestions."""
