resource "aws_ecr_repository" "api" {
  name                 = "store-dev-api"
  image_tag_mutability = "IMMUTABLE"

  image_scanning_configuration {
    scan_on_push = true
  }

  encryption_configuration {
    encryption_type = "KMS"
    kms_key         = aws_kms_key.data.arn
  }
}

resource "aws_ecr_lifecycle_policy" "api" {
  repository = aws_ecr_repository.api.name

  policy = jsonencode({
    rules = [{
      action       = { type = "expire" }
      description  = "Keep only the newest images"
      rulePriority = 1
      selection = {
        countNumber = 5
        countType   = "imageCountMoreThan"
        tagStatus   = "any"
      }
    }]
  })
}
