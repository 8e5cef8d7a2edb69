"""The minds that fight on maps: three grades of warrior, and a commander."""
