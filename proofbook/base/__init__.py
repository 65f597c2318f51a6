"""What every room needs: faults, files, the cache, languages and writing systems."""
