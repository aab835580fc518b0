/* SPIN touches the terminal only to read the STDIN channel, which no generated model uses. */
struct termios {
  int c_lflag;
  char c_cc[2];
};

enum { VMIN, VTIME, ICANON, ECHO, ISIG, TCSANOW };

#define tcgetattr(descriptor, settings) 0
#define tcsetattr(descriptor, when, settings) 0
