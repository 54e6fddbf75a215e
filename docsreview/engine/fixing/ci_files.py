"""The files that configure continuous integration. They run with a repository's secrets, so no fix touches them."""

import re

_CI_FILE = re.compile(
    r"""^(?: \.(?:github|gitea|forgejo)/workflows/
           | \.(?:github|gitea|forgejo|gitlab)/(?:actions|ci|scripts)/(?!.*\.(?:md|rst)$)
           | \.(?:ci|circleci|buildkite|woodpecker|semaphore|teamcity|tekton|azure-pipelines|azure|evergreen|cirrus)/
             (?!.*\.(?:md|rst)$) )
    | (?:^|/)(?: jenkinsfile[^/]* | \.drone\.\w+ | \.cirrus\.\w+
               | (?: [^/]*\.gitlab-ci | \.travis | \.?appveyor | \.?azure-pipelines[^/]* | bitbucket-pipelines
                   | \.woodpecker | cloudbuild[^/]* | buildspec | \.?zuul | \.prow | action | \.readthedocs
                   | \.pre-commit-config | \.?codecov | dependabot | \.?mergify )\.ya?ml )$""",
    re.VERBOSE | re.IGNORECASE,
)


def is_ci_configuration(path: str) -> bool:
    return bool(_CI_FILE.search(path))
