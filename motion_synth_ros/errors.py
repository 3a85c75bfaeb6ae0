"""Every refusal, with the code that ROS answers carry."""

from enum import IntEnum


class Code(IntEnum):
    """Why a request was refused. The numbers are part of the ROS interface."""

    OK = 0
    BAD_REQUEST = 1
    NO_SCENE = 2
    BAD_SCENE = 3
    UNKNOWN_VERB = 4
    UNKNOWN_OBJECT = 5
    BAD_START = 6
    UNREACHABLE = 7
    NO_PLACE = 8
    BAD_KEYPOINTS = 9
    MOTION_FAILED = 10
    UNKNOWN_PERSON = 11
    WRONG_BODY = 12
    BAD_FILE = 13
    CANCELLED = 14
    INTERNAL = 15


class MotionSynthError(Exception):
    """A refusal. Its message is one line that names the cause and the remedy."""

    code = Code.INTERNAL


class BadRequest(MotionSynthError, ValueError):
    """An argument has the wrong shape, is not finite, or lies past a stated limit."""

    code = Code.BAD_REQUEST


class NoScene(MotionSynthError):
    """No scene has arrived yet."""

    code = Code.NO_SCENE


class BadScene(MotionSynthError):
    """The cloud is empty, not finite, or has no ground."""

    code = Code.BAD_SCENE


class UnknownVerb(MotionSynthError):
    """A clause asks for something that people here cannot do."""

    code = Code.UNKNOWN_VERB


class UnknownObject(MotionSynthError):
    """A clause names something that the scene does not have."""

    code = Code.UNKNOWN_OBJECT


class BadStart(MotionSynthError):
    """No body fits at the start."""

    code = Code.BAD_START


class Unreachable(MotionSynthError):
    """No route leads to the goal."""

    code = Code.UNREACHABLE


class NoPlace(MotionSynthError):
    """The object offers no place for the action, such as a seat or room to stand."""

    code = Code.NO_PLACE


class BadKeypoints(MotionSynthError):
    """No pose of the body meets the keypoints."""

    code = Code.BAD_KEYPOINTS


class MotionFailed(MotionSynthError):
    """Every motion that was drawn failed the check against the scene."""

    code = Code.MOTION_FAILED


class UnknownPerson(MotionSynthError):
    """No person has this id."""

    code = Code.UNKNOWN_PERSON


class WrongBody(MotionSynthError):
    """A motion or a set of weights was made for another body."""

    code = Code.WRONG_BODY


class BadFile(MotionSynthError):
    """A file is missing, unreadable, or not of the expected format."""

    code = Code.BAD_FILE
