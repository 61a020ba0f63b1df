"""What a server serves: the files named at its start, and the packages kept in its store.

`live.Library` holds them, and `snapshot.Shelf` is how they stand at one moment.
"""
