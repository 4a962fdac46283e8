"""Playing in any chat, where one person has installed the app and the bot is no member."""



def setup(deps: CogDependencies) -> Feature:
    return Feature([Guests(*deps.at_tables, deps.client.tree)])
