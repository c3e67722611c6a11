package io.lakegate.api.access;

/** What a user may do beyond running queries. */
public enum Role {
  /** Uses every endpoint, changes rules and policies, and has the other roles. */
  ADMIN,
  /** Decides on the statements of others that wait for approval. */
  APPROVER,
  /** Reads the console and the admin API, and changes nothing there. */
  VIEWER
}
