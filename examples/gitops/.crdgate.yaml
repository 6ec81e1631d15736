# This marks the top of a repository, as .git does.
version: 1
