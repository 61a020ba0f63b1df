"""An operator's work around a server: inspecting, refreshing, deploying and verifying."""
