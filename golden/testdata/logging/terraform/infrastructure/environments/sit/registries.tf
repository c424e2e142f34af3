resource "aws_ecr_repository" "order_api" {
  name                 = "logging-sit-order-api"
  image_tag_mutability = "IMMUTABLE"

  image_scanning_configuration {
    scan_on_push = true
  }

  encryption_configuration {
    encryption_type = "KMS"
    kms_key         = aws_kms_key.data.arn
  }
}

resource "aws_ecr_lifecycle_policy" "order_api" {
  repository = aws_ecr_repository.order_api.name

  policy = jsonencode({
    rules = [{
      action       = { type = "expire" }
      description  = "Keep only the newest images"
      rulePriority = 1
      selection = {
        countNumber = 10
        countType   = "imageCountMoreThan"
        tagStatus   = "any"
      }
    }]
  })
}
