// A dynamic call site binds once for each type
// that it meets, and remembers the answer.
using System;

class Program
{
    static string Kind(int value) { return "int"; }
    static string Kind(string value) { return "string"; }

    static dynamic Twice(dynamic value)
    {
        return value + value;
    }

    static string Describe(dynamic value)
    {
        return Kind(value);
    }

    static void Main()
    {
        object number = 21, word = "ab";
        object sum = Twice(number);    // binds int
        object joined = Twice(word);   // binds string
        sum = Twice(number);           // reuses it

        string one = Describe(number);
        string other = Describe(word);
        Console.WriteLine(sum + " " + joined);
    }
}
