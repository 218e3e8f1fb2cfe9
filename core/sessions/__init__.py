"""Hook events, transcripts, and what is learned from them."""
