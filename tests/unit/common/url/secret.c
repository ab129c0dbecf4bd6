#include "common/url/url.h"
#include "tests/support/test.h"

/* In a reference, each * stands for the value. */
static bool holds(const char *reference, const char *value)
{
    g_autoptr(GString) text = g_string_new(reference);

    g_string_replace(text, "*", value, 0);

    g_autofree char *url = url_resolve("https://a.test/", text->str);
    bool verdict = url_holds_secret(url);

    assert_true(!verdict || url_hazard(url));
    return verdict;
}

/* With a value of each kind that generators make. References are parted by spaces. */
static void assert_all(const char *references, bool expected)
{
    static const char *const values[] = {
        "4be1c07a9d35f2806c1e7b94a0d8f3c2",
        "Zq8VnT3kLw0RbXy7HdPs2MfA",
        "x-QzvKp_LmWbsRnYtHcJ",
        "k3m9x2v7q1w8z4n6b5c0hjtr",
        "6f1c2d9e-83ab-4c57-b0e4-7a19d5c3f268",
        "MFRGGZDFMZTWQ2LKNNWG23TP",
    };
    g_auto(GStrv) list = g_strsplit(references, " ", -1);

    for (char **reference = list; *reference; reference++) {
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
            if (holds(*reference, values[i]) != expected)
                fail_msg("%s, with %s", *reference, values[i]);
        }
    }
}

TEST(a_name_shows_a_secret)
{
    assert_all("?token=* ?a=1&unsubscribe_token=* ?feedToken=* ?X-Plex-Token=* ?token_hash=* "
               "?key=* ?api_key=abcd ?subscription-key=* ?widget_key=* ?rlkey=* ?%61pi%5Fkey=* "
               "?password=hunter2 ?user[password]=rye! ?new_passwd=1234 ?pw=letmein ?pwd=* "
               "?pass=opensesame ?client_secret=* ?sid=* ?PHPSESSID=abc123 ?session=* "
               "?my_session_id=* /p;jsessionid=* ?a=1;sid=* ?auth=* ?authorization=* ?ticket=* "
               "?code=* ?otp=493817 ?login_code=493817 ?verificationCode=4938 ?oobCode=* "
               "?invite=* ?access_code=RYE7 ?oauth_verifier=* ?SAMLResponse=PHNhbWw "
               "?Expires=1&Signature=* ?sv=2020&sig=* ?X-Amz-Signature=00ff ?hmac=*",
               true);
}

TEST(a_path_shows_a_secret)
{
    assert_all("/login/magic/* /magic-link/* /auth/*/next /signin/email/* /sign_in/* /t/token/* "
               "/password/reset/* /reset/MQ/*/ /resetPassword/7/* /users/verify_email/* "
               "/email-confirmation/me@b.test/* /invite/* /accept-invitation/* /team/join/* "
               "/api/webhooks/8123456789/* /hooks/catch/12/* /services/T0123/B0456/* "
               "/trigger/bell/with/key/* /private/*.rss /session/*/cart "
               "/ical/me/private-4be1c07a9d35f2806c1e7b94a0d8f3c2/basic.ics "
               "/auth/callback?code=4938 /login.php?code=493817 /verify/?pin=4938 /magic?t=*",
               true);
}

TEST(an_issuers_form_shows_a_secret_anywhere)
{
    assert_all("/v/eyJhbGciOiJub25lIn0.eyJhIjoxfQ.* ?d=eyJhbGciOiJub25lIn0.eyJhIjoxfQ.* "
               "?eyJhbGciOiJub25lIn0.eyJhIjoxfQ.* ?x=ghp_* /raw/glpat-* ?t=xoxb-12-* ?k=sk_live_* "
               "?q=AIza* /bot1234567:AAHdqTcvCH1v*/getMe /(S(*))/page.aspx ?h=Bearer+*",
               true);
}

TEST(a_secret_shows_through_a_nested_url)
{
    assert_all("?next=https%3A%2F%2Fb.test%2F%3Fa%3D1%26token%3D* ?to=/login/magic/* "
               "?url=https://b.test/?api_key=* ?u=https://me:word@b.test/ "
               "?a=%2F%3Fb%3D%252F%253Fsid%253D* /out/https%3A%2F%2Fb.test%2Finvite%2F* "
               "/web/2020/https://b.test/?token=* ?to=%2Fapp%23access_token%3D*",
               true);
}

TEST(ordinary_ids_are_no_secrets)
{
    assert_all(
        "/watch?v=dQ3w4W9gXcQ&list=* /me/auth/commit/* /me/hooks/blob/*/a.c ?id=* ?h=* "
        "/me/* /articles/* /document/d/*/edit /p/why-magic-works-3f2a1b0c9d8e /share/* "
        "/how-to-reset-a-router/* /sessions/* /doi/10.1000/j.cell.2020.01.021 "
        "?commit=* ?hash=* ?gclid=* ?mc_eid=* ?utm_campaign=* ?q=token ?author=* "
        "?key=title ?key=PROJ-1234 ?key=getting_started_with_rye ?key=1234567 "
        "?sort_key=* ?primaryKey=* ?issueKey=* ?public_key=* ?monkey=capuchin "
        "?pageToken=* ?next_token=* ?continuation-token=* ?$skiptoken=* ?token=ETH "
        "?token= ?token_id=4711 ?show_password=true ?sid=123456 ?session=2019-2020 "
        "?sessionid=4711 ?session=keynote ?code=94103 ?code=SW1A+1AA ?code=B08N5WRWNW "
        "?zip_code=94103 ?country_code=* ?pin=560001 ?ticket=48213 ?login=octocat "
        "?bypass=cache ?key_code=IC9BTN3 /me/auth/raw/*/a.c ?signature=void+main /#access_token=* ?next=%2Farticles%2F* "
        "/auth/OAuth2AuthorizedClientService /login/AbstractLoginModuleFactory "
        "/auth/dir_*.html /password/how-to-choose-one-in-2024 /sk-hynix-ddr5-6400-review "
        "/token/0x4be1c07a9d35f2806c1e7b94a0d8f3c24be1c07a /join/the-team-in-berlin",
        false);
}

TEST(nearly_all_generated_tokens_are_recognised)
{
    static const char *const alphabets[] = {
        "0123456789abcdef",
        G_CSET_DIGITS G_CSET_a_2_z,
        G_CSET_A_2_Z "234567",
        G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z "-_",
    };
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int missed = 0;

    for (unsigned round = 0; round < 4000; round++) {
        const char *alphabet = alphabets[round % G_N_ELEMENTS(alphabets)];
        char token[65] = "";

        for (int i = g_rand_int_range(dice, 20, 64); i >= 0; i--)
            token[i] = alphabet[g_rand_int_range(dice, 0, (int)strlen(alphabet))];
        missed += !holds("/magic/*", token) || !holds("?sid=*", token);
    }
    assert_in_range(missed, 0, 20);
}

TEST(asking_lifts_the_hazard_of_a_secret_alone)
{
    assert_null(url_hazard_but_secret("https://a.test/?token=s3cr3t"));
    assert_non_null(url_hazard_but_secret("https://a.test/logout?token=s3cr3t"));
    assert_non_null(url_hazard_but_secret("https://me:word@a.test/"));
    assert_false(url_holds_secret("ftp://a.test/?token=s3cr3t"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_shows_a_secret),
        cmocka_unit_test(a_path_shows_a_secret),
        cmocka_unit_test(an_issuers_form_shows_a_secret_anywhere),
        cmocka_unit_test(a_secret_shows_through_a_nested_url),
        cmocka_unit_test(ordinary_ids_are_no_secrets),
        cmocka_unit_test(nearly_all_generated_tokens_are_recognised),
        cmocka_unit_test(asking_lifts_the_hazard_of_a_secret_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
