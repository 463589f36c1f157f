"""The exchange of messages between the oracle and a port."""
