"""What the user says of a study, and the complete description that loading follows. Nothing here reads ratings."""
