"""The improved method: rules that rebuild a clause from its own words."""
