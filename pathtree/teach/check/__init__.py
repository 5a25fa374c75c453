"""Judge someone else's tree node by node, and name the mistakes that would explain it."""
