"""The minds that fight on maps: `novice`, `soldier` and `veteran`, and the commander `captain`."""
