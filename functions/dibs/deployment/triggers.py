"""Runs jobs as scheduled, Pub/Sub and Firestore-triggered functions."""

from collections.abc import Callable, Mapping
from typing import Any

from firebase_functions import firestore_fn, logger, pubsub_fn, scheduler_fn

from dibs.deployment.callables import CloudFunction
from dibs.deployment.logs import log_failure
from dibs.firestore.paths import Namespace
from dibs.runtime.fanout import JOB_ATTRIBUTE
from dibs.runtime.feature import Backend, DocumentCreatedJob, MessageJob, ScheduledJob

_TIMEOUT_SECONDS = 540
_CALLABLE_ONLY_OPTIONS = frozenset({"min_instances", "enforce_app_check"})


class TriggerFactory:
    def __init__(
        self, backend: Backend, namespace: Namespace, database: str, options: Mapping[str, Any]
    ) -> None:
        self._backend = backend
        self._namespace = namespace
        self._database = database
        self._options = {name: options[name] for name in options.keys() - _CALLABLE_ONLY_OPTIONS}
        self._options["timeout_sec"] = _TIMEOUT_SECONDS

    def create_job_function(self, name: str) -> CloudFunction:
        backend = self._backend
        match job := backend.jobs[name]:
            case ScheduledJob():
                # A cron expression, because "every 5 minutes" is not aligned to the clock.
                schedule = f"*/{job.interval_minutes} * * * *"
                return _create_function(
                    name,
                    scheduler_fn.on_schedule(schedule=schedule, **self._options),
                    lambda _event: logger.info("finished", function=name, item_count=job.run(backend)),
                )
            case MessageJob():
                return self._create_subscriber(
                    name, job.topic, lambda message: job.run(backend, message.json)
                )
            case DocumentCreatedJob():
                document_pattern = self._namespace.get_path(job.collection, "{id}")
                return _create_function(
                    name,
                    firestore_fn.on_document_created(
                        document=document_pattern, database=self._database, **self._options
                    ),
                    lambda event: job.run(backend, event.document),
                )

    def create_worker_function(self, name: str, topic: str) -> CloudFunction:
        """One function for all message jobs. Each message names its job in an attribute."""
        jobs = {name: job for name, job in self._backend.jobs.items() if isinstance(job, MessageJob)}
        return self._create_subscriber(
            name,
            topic,
            lambda message: jobs[message.attributes[JOB_ATTRIBUTE]].run(self._backend, message.json),
        )

    def _create_subscriber(
        self, name: str, topic: str, handle_message: Callable[[Any], object]
    ) -> CloudFunction:
        decorator = pubsub_fn.on_message_published(topic=self._namespace.get_topic_id(topic), **self._options)
        return _create_function(name, decorator, lambda event: handle_message(event.data.message))


def _create_function(
    name: str, decorator: Callable[[CloudFunction], CloudFunction], run_job: Callable[[Any], object]
) -> CloudFunction:
    def handle_event(event: Any) -> None:
        try:
            run_job(event)
        except Exception:
            log_failure(name)
            raise

    handle_event.__name__ = name
    return decorator(handle_event)
