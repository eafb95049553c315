"""Problems, questions and notices as typed data, and the sentences that word them."""
