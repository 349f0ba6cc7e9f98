"""What agents did and what evaluators said."""
