{ The word game as eight calls, for Free Pascal. The referee puts this unit on the unit path. }
unit GuessLib;

interface

{ Moves to the folder that holds dict.txt: a count, then a word a line. From here on the program
  may assign Input to a file, and what it writes goes to stderr. }
procedure Initialize;
function GetRoundNum: LongInt;
{ Gives up the round before, if its word was not found. }
procedure StartRound;
procedure Guess(S: ShortString);
{ How many letters the last guess has in common with the secret. }
function CorrectNumber: Byte;
{ In how many positions the last guess matches the secret. }
function CorrectPosition: Byte;
function Correct: Boolean;
{ Ends the program. }
procedure Finish;

implementation

uses {$ifdef windows} Windows {$else} BaseUnix {$endif};

var
  FromReferee, ToReferee: Text;
  Initialized, InRound: Boolean;
  Rounds, Started: LongInt;
  Number, Position, Found: Byte;

procedure Require(Condition: Boolean; Complaint: ShortString);
begin
  if Condition then Exit;
  WriteLn(StdErr, 'GuessLib: ', Complaint);
  Halt(1);
end;

{ Reads up to the next line that starts with Keyword, and gives the rest of that line. }
function SkipTo(Keyword: ShortString): ShortString;
var
  Line: ShortString;
begin
  repeat
    Require(not Eof(FromReferee), 'the referee has ended the game');
    ReadLn(FromReferee, Line);
  until Pos(Keyword, Line) = 1;
  SkipTo := Copy(Line, Length(Keyword) + 1, Length(Line));
end;

procedure Say(Keyword, Argument: ShortString);
begin
  WriteLn(ToReferee, Keyword, Argument);
  Flush(ToReferee);
end;

procedure LeaveRound;
begin
  if InRound then Say('PASS', '');
  InRound := False;
end;

{$ifdef windows}
function EnterRefereeDir: Boolean;
var
  Folder: array[0..MAX_PATH] of WideChar;
begin
  EnterRefereeDir := (GetEnvironmentVariableW('REFEREE_DIR', Folder, MAX_PATH) > 0) and SetCurrentDirectoryW(Folder);
end;

function Duplicate(Handle: THandle): THandle;
var
  Second: THandle;
begin
  DuplicateHandle(GetCurrentProcess, Handle, GetCurrentProcess, @Second, 0, False, DUPLICATE_SAME_ACCESS);
  Duplicate := Second;
end;

procedure SendOutputToStderr;
begin
  StdOutputHandle := StdErrorHandle;
  TextRec(Output).Handle := StdErrorHandle;
  TextRec(StdOut).Handle := StdErrorHandle;
end;
{$else}
function EnterRefereeDir: Boolean;
var
  Folder: PChar;
begin
  Folder := FpGetEnv(PChar('REFEREE_DIR'));
  EnterRefereeDir := (Folder <> nil) and (FpChdir(Folder) = 0);
end;

function Duplicate(Handle: THandle): THandle;
begin
  Duplicate := FpDup(Handle);
end;

procedure SendOutputToStderr;
begin
  FpDup2(StdErrorHandle, StdOutputHandle);
end;
{$endif}

procedure Initialize;
begin
  Require(not Initialized, 'call Initialize only once');
  Initialized := True;
  Require(EnterRefereeDir, 'run this program with: referee --game word PROGRAM');
  Assign(FromReferee, '');
  Reset(FromReferee);
  TextRec(FromReferee).Handle := Duplicate(StdInputHandle);
  Assign(ToReferee, '');
  Rewrite(ToReferee);
  TextRec(ToReferee).Handle := Duplicate(StdOutputHandle);
  SendOutputToStderr;
  Require(Pos('word ', SkipTo('GAME ')) = 1, 'this unit plays only --game word');
  ReadStr(SkipTo('ROUNDS '), Rounds);
end;

function GetRoundNum: LongInt;
begin
  Require(Initialized, 'call Initialize first');
  GetRoundNum := Rounds;
end;

procedure StartRound;
begin
  Require(Started < GetRoundNum, 'StartRound was called after the last round');
  Inc(Started);
  LeaveRound;
  SkipTo('ROUND ');
  InRound := True;
  Number := 0;
  Position := 0;
  Found := 0;
end;

procedure Guess(S: ShortString);
begin
  Require(InRound, 'call StartRound before Guess, and again after a correct guess');
  Say('GUESS ', S);
  ReadStr(SkipTo('RESULT '), Number, Position, Found);
  InRound := not Correct;
end;

function CorrectNumber: Byte;
begin
  CorrectNumber := Number;
end;

function CorrectPosition: Byte;
begin
  CorrectPosition := Position;
end;

function Correct: Boolean;
begin
  Correct := Found = 1;
end;

procedure Finish;
begin
  LeaveRound;
  Halt(0);
end;

end.
