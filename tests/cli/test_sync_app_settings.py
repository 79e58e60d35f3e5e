"""`dibs sync` makes Dibs's own app follow the collection prefix."""

import dibs


def test_the_apps_build_settings_follow_the_prefix_and_keep_other_lines(project):
    (project.root / "web/app").mkdir(parents=True)
    project.write_file("web/package.json", {"scripts": {"build:emulator": "vite build"}})
    project.write_file("web/app/.env", "VITE_DATABASE = old\r\nVITE_VAPID_KEY=key")
    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    assert project.read_text("web/app/.env") == "VITE_VAPID_KEY=key\r\nVITE_COLLECTION_PREFIX=dibs_\r\n"


def test_a_project_without_the_app_gets_no_build_settings(project):
    project.sync_features(dibs.Checks(), collection_prefix="dibs_")
    assert not (project.root / "web").exists()
