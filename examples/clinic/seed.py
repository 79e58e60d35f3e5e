"""Creates a clinic and its staff on the emulators of `dibs dev`, and prints the accounts."""

from dibs.testing import Emulators, User


def seed_clinic(emulators: Emulators, clinic_id: str) -> dict[str, User]:
    """Returns one signed-in user for each role."""
    clinic = emulators.create_firestore_client("clinic").document("clinics", clinic_id)
    users = {role: emulators.sign_up(f"The {role}") for role in ("director", "vet", "nurse")}
    for role, user in users.items():
        clinic.collection("staff").document(user.uid).set({"role": role})
    clinic.collection("protocols").document("anaesthesia").set(
        {"title": "Anaesthesia", "body": "Weigh first."}
    )
    clinic.collection("medications").document("meloxicam").set(
        {"name": "Meloxicam", "stock": 10, "schedule": {"repeat": "daily"}, "timeZone": "Europe/London"}
    )
    return users


if __name__ == "__main__":
    dev_emulators = Emulators("demo-dibs", {"auth": "127.0.0.1:9099", "firestore": "127.0.0.1:8080"})
    for staff_member in seed_clinic(dev_emulators, "main").values():
        print(f"{staff_member.name}: {staff_member.email}  {staff_member.password}")
