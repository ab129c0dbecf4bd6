fossick_daemon(advisord extract fingerprint)
