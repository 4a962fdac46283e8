"""Finding opponents: requests, who may meet whom, the ready check and the deal."""
