"""Swiss tournaments: who is in, who meets whom, and keeping the rounds going."""
