// The API's reference. "Try it out" acts as the person who is logged in.

const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  validatorUrl: null,
  deepLinking: true,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
