"""What the agent server and the gateway share as HTTP hosts: bounds, access and the log."""
