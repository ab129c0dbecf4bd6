fossick_daemon(ferretd fingerprint lib::curl lib::ssl)
