"""A group of three users, who call either over HTTP or in the test's process."""


class Family:
    """`dad` is the owner."""

    def __init__(self, sign_up, time_zone="Asia/Seoul", **settings):
        self.sign_up = sign_up
        self.dad = sign_up("아빠")
        group = self.dad.call(
            "createGroup", name="우리 집", timeZone=time_zone, memberName="아빠", **settings
        )
        self.id = group["groupId"]
        self.code = self.dad.call("createInvite", groupId=self.id)["code"]
        self.mum, self.kid = self.add_member("엄마"), self.add_member("지민")

    def add_member(self, name):
        user = self.sign_up(name)
        user.call("joinGroup", code=self.code, memberName=name)
        return user

    def create_document(self, content="first"):
        return self.dad.call("createDocument", groupId=self.id, title="회의록", content=content)["docId"]

    def create_task(self, schedule=None, title="강아지 밥", **settings):
        schedule = {"repeat": "daily", "startDate": "2026-01-01", **(schedule or {})}
        task = self.dad.call("createTask", groupId=self.id, title=title, schedule=schedule, **settings)
        return task["taskId"]
