"""Registers groups. Features that need them list `Groups` in `required_features`."""

from collections.abc import Collection

from dibs.firestore.transaction import Transaction
from dibs.groups import deletion, events, invites, lifecycle, members, migration, models, purge
from dibs.groups.listeners import LocalDaysListener, notify_member_removed
from dibs.groups.membership import CREATE_QUOTA, find_group
from dibs.groups.records import CLIENT_QUERIES, DELETIONS, GROUPS, INVITES, MEMBERSHIPS, Group
from dibs.runtime.context import RequestContext
from dibs.runtime.deletion import OwnedRecords
from dibs.runtime.events import Audience
from dibs.runtime.feature import Backend, Feature, ScheduledJob
from dibs.runtime.idempotency import IDEMPOTENCY_RECORDS
from dibs.runtime.operations import Done
from dibs.runtime.quotas import USAGE


class Groups(Feature):
    quotas = (CREATE_QUOTA,)
    collections = (GROUPS, MEMBERSHIPS, INVITES, DELETIONS, IDEMPOTENCY_RECORDS, USAGE)
    group_records = (OwnedRecords(INVITES, "groupId"), OwnedRecords(IDEMPOTENCY_RECORDS, "groupId"))
    queries = (*CLIENT_QUERIES, migration.STORED_CODES_QUERY, purge.DUE_DELETIONS_QUERY)
    event_types = (events.MEMBER_REMOVED, events.ROLE_CHANGED)
    errors = (deletion.RecentSignInRequiredError,)
    limits = frozendict(
        {
            "Members of a group": models.MAX_MEMBERS,
            "Open invites of a group": models.MAX_OPEN_INVITES,
            "Groups of an account": models.MAX_GROUPS_PER_ACCOUNT,
        }
    )
    client_constants = frozendict(
        MAX_MEMBERS=models.MAX_MEMBERS, MAX_SIGN_IN_AGE_MS=deletion.MAX_SIGN_IN_AGE_MS
    )
    client_types = (Group,)

    def __init__(self) -> None:
        self._migration = migration.StoredCodeMigration()
        self.jobs = {"finishDeletions": ScheduledJob(5, self._run_deletion_job)}
        self.operations = {
            "createGroup": lifecycle.create_group,
            "updateGroup": self.update_group,
            "deleteGroup": self.delete_group,
            "createInvite": invites.create_invite,
            "revokeInvites": invites.revoke_invites,
            "previewInvite": invites.preview_invite,
            "joinGroup": invites.join_group,
            "updateMember": members.update_member,
            "setRole": members.set_role,
            "removeMember": self.remove_member,
            "deleteAccount": self.delete_account,
        }

    def update_group(self, context: RequestContext, arguments: models.UpdateGroup) -> Done:
        """Owners only. A new time zone or day start is applied to all of the group's tasks in one commit."""
        lifecycle.update_group(context, arguments, self.backend.find_features(LocalDaysListener))
        return {}

    def delete_group(self, context: RequestContext, arguments: models.InGroup) -> Done:
        """Owners only. Ends all access at once. A job then removes everything stored for the group."""
        deletion.start_group_deletion(context, arguments.group_id)
        purge.start_purge(self.backend, "group", arguments.group_id)
        return {}

    def remove_member(self, context: RequestContext, arguments: models.RemoveMember) -> Done:
        """An owner removes any member, and a member themselves. Releases their locks and revokes invites.

        When the last member leaves, the group is deleted. With `keepGroup`, that is `invalid` instead.
        """
        if members.remove_member(context, arguments):
            purge.start_purge(self.backend, "group", arguments.group_id)
        else:
            # After the commit, because until then the member can create state that a listener must remove.
            notify_member_removed(self.backend, arguments.group_id, arguments.uid)
        return {}

    def delete_account(self, context: RequestContext, arguments: models.DeleteAccount) -> Done:  # noqa: ARG002 - its annotation is the API
        """Leaves every group, then removes the caller's records and their Firebase Auth user.

        It is `invalid` for the only owner of a group that has other members.
        """
        deletion.start_account_deletion(context)
        purge.start_purge(self.backend, "account", context.uid)
        return {}

    def get_audiences(self, transaction: Transaction, group_ids: Collection[str]) -> dict[str, Audience]:
        transaction.prefetch_documents(*(transaction.get_path(GROUPS, group_id) for group_id in group_ids))
        return {
            group_id: Audience(frozenset(group["members"]), group["timeZone"], group["name"])
            for group_id in group_ids
            if (group := find_group(transaction, group_id))
        }

    def _run_deletion_job(self, backend: Backend) -> int:
        pass_count = purge.finish_deletions(backend)
        # Last, so that a failure of the migration cannot delay a deletion.
        self._migration.delete_stored_codes(backend.store)
        return pass_count
