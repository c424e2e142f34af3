"""Serves moto on the given address, mended where it differs from AWS in ways that tests would see."""

import gc
import logging
import sys

import xmltodict
from moto.iam import models as iam
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.s3.responses import S3Response
from werkzeug.serving import make_server


def mends(owner, name):
    """Replaces a method with the decorated function, which takes the original first."""
    original = getattr(owner, name)

    def replace(mended):
        setattr(owner, name, lambda *args, **kwargs: mended(original, *args, **kwargs))

    return replace


iam.SERVICE_NAME_CONVERSION.update(
    {
        "spot": "EC2Spot",
        "elasticloadbalancing": "ElasticLoadBalancing",
        "eks": "AmazonEKS",
        "eks-nodegroup": "AmazonEKSNodegroup",
    }
)


@mends(S3Response, "_bucket_response_put")
def keep_tags_of_new_bucket(original, self, request, bucket_name, querystring):
    response = original(self, request, bucket_name, querystring)
    if not querystring and self.body:
        settings = xmltodict.parse(self.body, force_list={"Tag"})["CreateBucketConfiguration"]
        if tags := ((settings or {}).get("Tags") or {}).get("Tag"):
            self.backend.put_bucket_tagging(bucket_name, {t["Key"]: t["Value"] or "" for t in tags})
    return response


# Loading moto's models makes millions of objects that live for good.
gc.set_threshold(200_000)
logging.getLogger("werkzeug").setLevel(logging.ERROR)
host, port = sys.argv[1].split(":")
# One request at a time: moto's backends are not safe for threads.
server = make_server(host, int(port), DomainDispatcherApplication(create_backend_app))
print("listening", flush=True)
server.serve_forever()
