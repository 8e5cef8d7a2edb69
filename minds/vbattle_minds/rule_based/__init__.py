"""`rules`: a squad commander that follows a file of condition-action rules."""
