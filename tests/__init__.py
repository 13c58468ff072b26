"""The directories here mirror linreg/, and test_NAME.py tests NAME.py.

Tests call the public names. A module with no test file is tested through its callers.
Files whose names do not start with test_ hold shared data, parsers and assertions.
"""
