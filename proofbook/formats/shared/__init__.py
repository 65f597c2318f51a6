"""What two or more formats have in common."""
