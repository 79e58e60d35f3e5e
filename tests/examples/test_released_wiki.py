"""A program that follows release 0.1's manual works unchanged after `dibs upgrade`."""

import json

import dibs


def test_upgrade_replaces_both_packages_and_the_pasted_rules_functions(upgraded_wiki):
    assert "dibs_firebase" not in (upgraded_wiki / "functions/requirements.txt").read_text()
    backup_names = {path.name for path in upgraded_wiki.glob("dibs-backup/**/*.*")}
    assert backup_names == {"dibs_firebase-0.1.0-py3-none-any.whl", "dibs-client-0.1.0.tgz"}
    client_package = json.loads((upgraded_wiki / "node_modules/@dibs/client/package.json").read_text())
    assert client_package["version"] == dibs.__version__
    rules = (upgraded_wiki / "firestore.rules").read_text()
    assert rules.count("function isUnlocked()") == rules.count("// For `allow delete`") == 1
    assert "editingTtlMs" in rules


def test_page_is_edited_in_a_browser(adopter_directory, load_default_rules, run_command):
    load_default_rules(adopter_directory / "firestore.rules")
    options = ("--bundle", "--format=esm", "--jsx=automatic", "--outdir=clinic/public")
    run_command("esbuild", "browser/wiki-page.tsx", *options, cwd=adopter_directory)
    (adopter_directory / "clinic/public/wiki.html").write_text(
        '<div id="root"></div><script type="module" src="wiki-page.js"></script>'
    )
    run_command("playwright", "test", "wiki", cwd=adopter_directory / "browser")
