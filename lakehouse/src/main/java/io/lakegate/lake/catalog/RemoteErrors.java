package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Optional;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** What the failures of catalog services and object stores mean to a client. */
final class RemoteErrors {
  private static final String SUBJECT = "the catalog or its storage ";
  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;

  /** The package of the client that Iceberg and the AWS SDK bring for run time. */
  private static final String HTTP_CLIENT = "org.apache.hc.";

  private RemoteErrors() {}

  /** Empty unless {@code cause}, which is {@code failure} or lies behind it, is such a failure. */
  static Optional<GatewayException> translate(Throwable cause, RuntimeException failure) {
    if (cause instanceof NotAuthorizedException || cause instanceof ForbiddenException) {
      return Optional.of(denied("", failure));
    } else if (cause instanceof AwsServiceException aws) {
      String code =
          aws.awsErrorDetails() == null || aws.awsErrorDetails().errorCode() == null
              ? ""
              : " (" + aws.awsErrorDetails().errorCode() + ")";
      return Optional.of(
          aws.statusCode() == UNAUTHORIZED
                  || aws.statusCode() == FORBIDDEN
                  || code.contains("AccessDenied")
              ? denied(code, failure)
              : error("answered with an error" + code, failure));
    } else if (cause instanceof SocketTimeoutException) {
      return Optional.of(error("did not answer in time", failure));
    } else if (cause instanceof SocketException || cause instanceof UnknownHostException) {
      return Optional.of(error("cannot be reached", failure));
    } else if (cause instanceof IOException && cause.getClass().getName().startsWith(HTTP_CLIENT)) {
      return Optional.of(error("closed the connection before it had answered", failure));
    } else if (cause instanceof BadRequestException) {
      return Optional.of(
          new GatewayException(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "the catalog refused the request: " + cause.getMessage(),
              failure));
    } else if (cause instanceof SdkClientException && cause.getCause() == null) {
      return Optional.of(
          error("could not be used, perhaps for lack of a region or credentials", failure));
    } else if (cause instanceof RESTException && cause.getCause() == null) {
      return Optional.of(error("answered with an error", failure));
    }
    return Optional.empty();
  }

  private static GatewayException denied(String code, RuntimeException failure) {
    return new GatewayException(
            ErrorCode.INSUFFICIENT_PRIVILEGE, SUBJECT + "denied the gateway access" + code, failure)
        .withHint("Check the credentials in the catalog's properties, and what they are granted.");
  }

  private static GatewayException error(String what, RuntimeException failure) {
    return new GatewayException(
        ErrorCode.IO_ERROR, SUBJECT + what + "; the server's log has the cause", failure);
  }
}
