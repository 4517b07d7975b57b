# Set TESTFEST_REPOSITORY to testfest's git URL.
conformance:
  image: rust:latest
  script:
    - cargo install --locked --git "$TESTFEST_REPOSITORY"
    - make
    - testfest run tests --driver ./run --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
