/* What each request says about who makes it. */
#pragma once

/* With the contact; or else with the web interface's URL, if that is public. Either may be NULL. */
char *user_agent(const char *contact, const char *web_url);

/* For locale names such as de_AT.UTF-8, best first. English and then any language follow. */
char *accept_language(const char *const *locales);
