"""What a table's values and names tell of its columns' roles."""
