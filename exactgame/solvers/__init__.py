"""The searches. Nothing that they find leaves the package until it is checked."""
