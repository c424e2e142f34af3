# --- Applications' images ---

image_is_missing() {
  local found
  found=$(find_aws 'RepositoryNotFoundException|ImageNotFoundException' ecr describe-images --repository-name "$1" --image-ids "imageTag=$2") || exit
  [ "$found" = null ]
}

# check_build REGISTRY TAG FOLDER finds out before the long apply whether a missing tag could be built.
check_build() {
  applying && includes platform && image_is_missing "$1" "$2" || return 0
  [ -f "$PROJECT_DIR/$3/Dockerfile" ] || die "$1:$2 has to be built, but there is no $3/Dockerfile in $PROJECT_DIR." \
    "Add it, or correct app.build in eksgen.yaml."
  need_tools docker
}

# push_image REGISTRY TAG URL [FOLDER PLATFORM]
push_image() {
  local image=$3:$2
  applying && image_is_missing "$1" "$2" || return 0
  [ $# -gt 3 ] || die "The image $image is missing, so its pods could not start." \
    "Push it and run this again, or set app.build in eksgen.yaml."
  step "Building and pushing $image"
  # The login comes first for base images in the same registry.
  run_aws ecr get-login-password | docker login --username AWS --password-stdin "${3%%/*}" || die "docker could not sign in to ${3%%/*}."
  # An attestation is an image of its own to ECR, and would count against keep_images.
  BUILDX_NO_DEFAULT_ATTESTATIONS=1 docker build --platform "$5" --tag "$image" "$PROJECT_DIR/$4" </dev/null || die "The build of $4 failed."
  docker push "$image" </dev/null || die "docker could not push $image."
}
